//! The authorities whose certificates we believe.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::crypto::ring;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

#[derive(Clone)]
pub struct Trust {
    pub(super) socket: Arc<ClientConfig>,
    pub web: TlsConfig,
}

impl Trust {
    /// The certificates of a PEM file, or else Mozilla's list, which is built in.
    pub fn new(file: Option<&Path>) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        let web_roots = if let Some(path) = file {
            let own = read(path, &mut roots).with_context(|| format!("cannot use {}", path.display()))?;
            RootCerts::new_with_certs(&own)
        } else {
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
            RootCerts::WebPki
        };
        #[expect(
            deprecated,
            reason = "it lacks post-quantum key exchange, but builds for every target with ease"
        )]
        let provider = Arc::new(ring::default_provider());
        let socket = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let web = TlsConfig::builder().root_certs(web_roots).unversioned_rustls_crypto_provider(provider);
        Ok(Self { socket: Arc::new(socket), web: web.build() })
    }
}

/// The first megabyte of a file of certificates or of a password.
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(File::open(path)?.take(1 << 20)))
}

fn read(path: &Path, roots: &mut RootCertStore) -> Result<Vec<Certificate<'static>>> {
    let text = read_text(path)?;
    let mut certificates = Vec::new();
    for certificate in CertificateDer::pem_slice_iter(text.as_bytes()) {
        let certificate = certificate?;
        certificates.push(Certificate::from_der(&certificate).to_owned());
        roots.add(certificate)?;
    }
    ensure!(!certificates.is_empty(), "it holds no certificate in PEM form");
    Ok(certificates)
}
